// Package credits is a refundable NEP-17 token for tests, with a window for each buyer. Anyone may sell.
package credits

import (
	"github.com/nspcc-dev/neo-go/pkg/interop"
	"github.com/nspcc-dev/neo-go/pkg/interop/native/gas"
	"github.com/nspcc-dev/neo-go/pkg/interop/native/std"
	"github.com/nspcc-dev/neo-go/pkg/interop/runtime"
	"github.com/nspcc-dev/neo-go/pkg/interop/storage"
)

type holding struct {
	Balance  int
	Bought   int
	Paid     int
	Deadline int
}

// The supply is kept as the balance of this account.
const everyone = "everyone"

func _deploy(symbol any, isUpdate bool) { storage.Put(storage.GetContext(), "symbol", symbol) }

func Symbol() string                             { return storage.Get(storage.GetReadOnlyContext(), "symbol").(string) }
func Decimals() int                              { return 2 }
func TotalSupply() int                           { return load([]byte(everyone)).Balance }
func BalanceOf(owner interop.Hash160) int        { return load(owner).Balance }
func PaymentToken() interop.Hash160              { return interop.Hash160(gas.Hash) }
func RefundDeadlineOf(buyer interop.Hash160) int { return load(buyer).Deadline }
func RefundOf(buyer interop.Hash160) int         { return load(buyer).Paid }

func Transfer(from, to interop.Hash160, amount int, data any) bool {
	if amount < 0 || BalanceOf(from) < amount || !runtime.CheckWitness(from) {
		return false
	}
	move(from, to, amount)
	return true
}

// Refund takes the sender for the buyer: the calling script is the wallet's, which is nobody's account.
func Refund(amount int) { RefundFor(runtime.GetScriptContainer().Sender, amount) }

// RefundFor is `refund(buyer, amount)` in the manifest.
func RefundFor(buyer interop.Hash160, amount int) {
	if !runtime.CheckWitness(buyer) {
		panic("NEP17:NoAuth")
	}
	h := load(buyer)
	if h.Bought == 0 {
		panic("NEP17:NotRefundable")
	}
	if h.Deadline < runtime.GetTime() {
		panic("NEP17:RefundExpired")
	}
	if amount <= 0 || amount > h.Bought || amount > h.Balance {
		panic("NEP17:RefundExceedsBalance")
	}
	due := h.Paid * amount / h.Bought
	h.Bought -= amount
	h.Paid -= due
	if h.Bought == 0 {
		h.Deadline = 0
	}
	save(buyer, h)
	move(buyer, nil, amount)
	gas.Transfer(runtime.GetExecutingScriptHash(), buyer, due, nil)
	runtime.Notify("Refund", buyer, amount)
}

func Sell(buyer interop.Hash160, amount, price, deadline int) {
	h := load(buyer)
	save(buyer, holding{h.Balance, h.Bought + amount, h.Paid + price, deadline})
	Give(buyer, amount)
}

func Give(to interop.Hash160, amount int) { move(nil, to, amount) }

// Seize needs no witness, as with a coin that trusts the contract that calls it.
func Seize(from interop.Hash160, amount int) { move(from, nil, amount) }

func SetDeadline(buyer interop.Hash160, deadline int) {
	h := load(buyer)
	h.Deadline = deadline
	save(buyer, h)
}

func OnNEP17Payment(from interop.Hash160, amount int, data any) {}

func move(from, to interop.Hash160, amount int) {
	if from == nil {
		add([]byte(everyone), amount)
	} else {
		add(from, -amount)
	}
	if to == nil {
		add([]byte(everyone), -amount)
	} else {
		add(to, amount)
	}
	runtime.Notify("Transfer", from, to, amount)
}

func add(account []byte, change int) {
	h := load(account)
	h.Balance += change
	save(account, h)
}

func load(account []byte) holding {
	raw := storage.Get(storage.GetReadOnlyContext(), account)
	if raw == nil {
		return holding{}
	}
	return std.Deserialize(raw.([]byte)).(holding)
}

func save(account []byte, h holding) { storage.Put(storage.GetContext(), account, std.Serialize(h)) }
