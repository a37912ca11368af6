import "refundkit/styles.css";
import "./page.css";
import type { ReactNode } from "react";

export const metadata = { title: "refundkit with Next", icons: "data:," };

export default function Layout({ children }: { children: ReactNode }) {
  return (
    <html lang="en">
      <body>{children}</body>
    </html>
  );
}
