import "./hand-built.css";
import { idsUpTo, timeRender } from "./stopwatch.js";

/** The same grid from static data: no node, no tooltip, no clock. */
window.show = ({ count }) =>
  timeRender(".badge", count, () => (
    <div className="grid">
      {idsUpTo(count).map((id) => (
        <div key={id} className="card">
          <b>{`Dune #${id}`}</b>
          <span className="badge">{`Refundable until Jan ${(id % 13) + 3}, 2030`}</span>
          <span className="countdown">{`${(id % 13) + 1} days ${id % 24} hours left`}</span>
        </div>
      ))}
    </div>
  ));
