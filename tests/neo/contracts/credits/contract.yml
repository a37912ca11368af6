name: Credits
supportedstandards: [NEP-17]
safemethods: [symbol, decimals, totalSupply, balanceOf, refundDeadlineOf, refundOf, paymentToken]
overloads:
  refundFor: refund
permissions:
  - methods: "*"
events:
  - name: Transfer
    parameters:
      - { name: from, type: Hash160 }
      - { name: to, type: Hash160 }
      - { name: amount, type: Integer }
  - name: Refund
    parameters:
      - { name: buyer, type: Hash160 }
      - { name: amount, type: Integer }
