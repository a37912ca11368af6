name: Prints
supportedstandards: [NEP-11]
safemethods: [symbol, decimals, totalSupply, balanceOf, tokensOf, ownerOf, refundDeadlineOf, refundOf, paymentToken]
permissions:
  - methods: "*"
events:
  - name: Transfer
    parameters:
      - { name: from, type: Hash160 }
      - { name: to, type: Hash160 }
      - { name: amount, type: Integer }
      - { name: tokenId, type: ByteArray }
  - name: Refund
    parameters:
      - { name: tokenId, type: ByteArray }
      - { name: buyer, type: Hash160 }
      - { name: amount, type: Integer }
