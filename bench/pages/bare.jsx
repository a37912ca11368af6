import { useEffect } from "react";
import "./hand-built.css";
import { idsUpTo, timeRender } from "./stopwatch.js";

const DAY = 86_400_000;
const ROUND_TRIP = 50;

function writeDates() {
  const dates = new Intl.DateTimeFormat("en", { dateStyle: "medium" });
  document.querySelectorAll(".badge").forEach((badge, index) => {
    badge.firstChild.nodeValue = `Refundable until ${dates.format(Date.now() + (index % 13) * DAY)}`;
    badge.dataset.status = "open";
    badge.nextSibling.textContent = `${(index % 13) + 1} days ${index % 24} hours left`;
  });
}

function Grid({ count }) {
  useEffect(() => void setTimeout(writeDates, ROUND_TRIP), []);
  return (
    <div className="grid">
      {idsUpTo(count).map((id) => (
        <div key={id} className="card">
          <b>{`Dune #${id}`}</b>
          <span className="badge">Checking return terms</span>
          <span className="countdown" />
        </div>
      ))}
    </div>
  );
}

/** The least that a grid can cost if its dates come late: no library, node, tooltip or clock, and one render. */
window.show = ({ count }) => timeRender(".badge[data-status=open]", count, () => <Grid count={count} />);
