export const controlsEnglish = {
  requestReturn: "Request return",
  connectWallet: "Connect wallet",
  checking: "Checking your return",
  checkFailed: "We couldn’t check this return.",
  checkAgain: "Check again",
  tryAgain: "Try again",

  quantity: "Quantity",
  quantityMax: "Max",
  quantityAvailable: "You can return up to {amount}.",
  quantityEmpty: "Enter how much to return.",
  quantityInvalid: "Enter a number, such as {example}.",
  quantityAmbiguous: "This could mean {first} or {second}. Type the one you mean.",
  quantityNotPositive: "Enter more than zero.",
  quantityNotWhole: "Enter a whole number.",
  quantityTooPrecise: "That has too many decimal places. The limit is {count}.",
  quantityTooLarge: "That’s more than you can return. The most is {max}.",
  quantityTooLong: "That number is too long.",

  purchaseTitle: "Before you buy",
  price: "Price",
  confirmPurchase: "Confirm purchase",
};
