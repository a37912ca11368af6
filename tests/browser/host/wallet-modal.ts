/** What a wallet's SDK does: it adds a modal of its own to the body, and waits for a person to unlock and approve. */
export function askInWalletModal(): Promise<void> {
  const modal = document.createElement("form");
  modal.ariaLabel = "Wallet";
  modal.style.cssText = "position: fixed; inset: 0; z-index: 9999; background: white";
  modal.innerHTML = "<input aria-label='Passcode' required> <button>Approve</button>";
  document.body.append(modal);
  modal.querySelector("input").focus();
  return new Promise((resolve) => {
    modal.addEventListener("submit", (event) => {
      event.preventDefault();
      modal.remove();
      resolve();
    });
  });
}
