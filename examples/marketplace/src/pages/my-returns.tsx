import { ReturnsCenter } from "refundkit";
import { collections, describeItem } from "../chain";
import { PageHeading } from "../parts/page";

export function MyReturnsPage() {
  return (
    <>
      <PageHeading title="My returns" lead="Read from the chain, so they are the same on every device." />
      <ReturnsCenter collections={collections} describe={describeItem} url={location.href} />
    </>
  );
}
