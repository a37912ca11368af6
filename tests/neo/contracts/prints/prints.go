// Package prints is a refundable NEP-11 token for tests. Anyone may sell, and set a token's quirk.
package prints

import (
	"github.com/nspcc-dev/neo-go/pkg/interop"
	"github.com/nspcc-dev/neo-go/pkg/interop/contract"
	"github.com/nspcc-dev/neo-go/pkg/interop/convert"
	"github.com/nspcc-dev/neo-go/pkg/interop/iterator"
	"github.com/nspcc-dev/neo-go/pkg/interop/native/gas"
	"github.com/nspcc-dev/neo-go/pkg/interop/native/std"
	"github.com/nspcc-dev/neo-go/pkg/interop/runtime"
	"github.com/nspcc-dev/neo-go/pkg/interop/storage"
	"github.com/nspcc-dev/neo-go/pkg/interop/util"
)

type sale struct {
	Owner    interop.Hash160
	Buyer    interop.Hash160
	Currency interop.Hash160
	Price    int
	Deadline int
	Quirk    string
}

func Symbol() string                      { return "PRINT" }
func Decimals() int                       { return 0 }
func TotalSupply() int                    { return count([]byte("n")) }
func BalanceOf(owner interop.Hash160) int { return count(key("b", owner)) }

// PaymentToken is left out of the manifest by tests that want an unnamed currency.
func PaymentToken() interop.Hash160 { return interop.Hash160(gas.Hash) }

func TokensOf(owner interop.Hash160) iterator.Iterator {
	return storage.Find(storage.GetReadOnlyContext(), key("o", owner), storage.KeysOnly|storage.RemovePrefix)
}

func OwnerOf(id []byte) interop.Hash160 {
	s := load(id)
	if s.Quirk == "aborts" {
		util.Abort()
	}
	if s.Quirk == "burns-gas" {
		runtime.BurnGas(1_000_00000000)
	}
	if s.Owner == nil {
		panic("NEP11:NoSuchToken")
	}
	return s.Owner
}

func RefundDeadlineOf(id []byte) any {
	s := load(id)
	switch s.Quirk {
	case "bytes":
		return convert.ToBytes(s.Deadline)
	case "cycle":
		list := []any{nil}
		list[0] = list
		return list
	}
	return s.Deadline
}

func RefundOf(id []byte) int { return load(id).Price }

func Transfer(to interop.Hash160, id []byte, data any) bool {
	s := load(id)
	if !runtime.CheckWitness(OwnerOf(id)) || s.Quirk == "bound" {
		return false
	}
	move(s.Owner, to, id)
	s.Owner = to
	save(id, s)
	return true
}

// Refund ignores what the payout's transfer returns, as contracts in the wild do.
func Refund(id []byte) {
	s := load(id)
	signer := OwnerOf(id)
	if s.Quirk == "first-buyer-signs" {
		signer = s.Buyer
	}
	if !runtime.CheckWitness(signer) || (s.Quirk == "first-buyer" && !s.Owner.Equals(s.Buyer)) {
		panic("NEP11:NotOwner")
	}
	if s.Deadline == 0 {
		panic("NEP11:NotRefundable")
	}
	if s.Deadline < runtime.GetTime() {
		panic("NEP11:RefundExpired")
	}
	if s.Quirk == "paused" {
		panic("Refunds are paused")
	}
	if s.Quirk == "not-for-first-buyer" && s.Owner.Equals(s.Buyer) {
		panic("NEP11:NotRefundable")
	}
	if s.Quirk == "pays-half" {
		s.Price = s.Price / 2
	}
	if s.Quirk == "takes-credits" {
		contract.Call(interop.Hash160(id), "seize", contract.All, s.Owner, 1)
	}
	other := []byte("other")
	if s.Quirk == "takes-both" || s.Quirk == "takes-other" {
		burn(s.Owner, other)
	}
	if s.Quirk == "takes-other-quietly" {
		burnQuietly(s.Owner, other)
	} else if s.Quirk == "quiet" {
		burnQuietly(s.Owner, id)
	} else if s.Quirk != "takes-other" && s.Quirk != "takes-nothing" {
		burn(s.Owner, id)
	}
	Pay(s.Currency, s.Owner, s.Price)
	runtime.Notify("Refund", id, s.Owner, s.Price)
}

func burn(owner interop.Hash160, id []byte) {
	storage.Delete(storage.GetContext(), key("s", id))
	move(owner, nil, id)
}

// burnQuietly sends no Transfer notification.
func burnQuietly(owner interop.Hash160, id []byte) {
	storage.Delete(storage.GetContext(), key("s", id))
	add(key("b", owner), -1)
}

func Sell(buyer interop.Hash160, id []byte, currency interop.Hash160, price, deadline int, quirk string) {
	save(id, sale{buyer, buyer, currency, price, deadline, quirk})
	move(nil, buyer, id)
}

// Stock records sales of the integer ids in [from, to) with no notifications, of which a transaction may have few.
func Stock(buyer interop.Hash160, from, to, price, deadline int) {
	for id := from; id < to; id++ {
		save(convert.ToBytes(id), sale{buyer, buyer, PaymentToken(), price, deadline, ""})
	}
}

func SetDeadline(id []byte, deadline int) {
	s := load(id)
	s.Deadline = deadline
	save(id, s)
}

func Pay(currency, to interop.Hash160, amount int) {
	contract.Call(currency, "transfer", contract.All, runtime.GetExecutingScriptHash(), to, amount, nil)
}

func OnNEP17Payment(from interop.Hash160, amount int, data any) {}

func move(from, to interop.Hash160, id []byte) {
	if from == nil {
		add([]byte("n"), 1)
	} else {
		add(key("b", from), -1)
		storage.Delete(storage.GetContext(), append(key("o", from), id...))
	}
	if to == nil {
		add([]byte("n"), -1)
	} else {
		add(key("b", to), 1)
		storage.Put(storage.GetContext(), append(key("o", to), id...), 1)
	}
	runtime.Notify("Transfer", from, to, 1, id)
}

func load(id []byte) sale {
	raw := storage.Get(storage.GetReadOnlyContext(), key("s", id))
	if raw == nil {
		return sale{}
	}
	return std.Deserialize(raw.([]byte)).(sale)
}

func count(name []byte) int {
	raw := storage.Get(storage.GetReadOnlyContext(), name)
	if raw == nil {
		return 0
	}
	return raw.(int)
}

func add(name []byte, change int)           { storage.Put(storage.GetContext(), name, count(name)+change) }
func save(id []byte, s sale)                { storage.Put(storage.GetContext(), key("s", id), std.Serialize(s)) }
func key(prefix string, rest []byte) []byte { return append([]byte(prefix), rest...) }
