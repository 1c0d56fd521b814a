// The links that a game's rules speak of: walls where they are closed, their owners' colours, and targets to point at.

import { svg } from "./dom.js";

const listed = (points) => points.map((point) => point.join(",")).join(" ");
const line = (points, attributes) => svg("polyline", { points: listed(points), ...attributes });
const face = (link) => (link.isSide ? link.wall : link.road);

/** A link that is closed or owned. */
export function linkFigure(link, n, { is_closed: isClosed, colour }) {
  const points = isClosed ? link.wall : link.road;
  return svg(
    "g",
    { class: "link", "data-link": n },
    line(points, { stroke: "#26262b", "stroke-width": 0.15 * link.unit }),
    line(points, { stroke: colour, "stroke-width": 0.115 * link.unit }),
  );
}

/** A link that can be chosen. `others` change with it, and show while it is pointed at. */
export function linkTarget(link, others) {
  const [[ax, ay], [bx, by]] = link.wall;
  const [dx, dy] = [(by - ay) * 0.26, (ax - bx) * 0.26];
  const [x, y] = [(ax + bx) / 2, (ay + by) / 2];
  const inset = [[(3 * ax + bx) / 4, (3 * ay + by) / 4], [(ax + 3 * bx) / 4, (ay + 3 * by) / 4]];
  const reach = link.isSide
    ? svg("polygon", { class: "reach", points: listed([[ax, ay], [x + dx, y + dy], [bx, by], [x - dx, y - dy]]) })
    : line(link.road, { class: "reach", "stroke-width": 0.3 * link.unit });
  return svg(
    "g",
    { class: "link" },
    reach,
    line(link.isSide ? inset : link.road, { class: "offer", "stroke-width": 0.07 * link.unit }),
    [link, ...others].map((each) => line(face(each), { class: "preview", "stroke-width": 0.16 * link.unit })),
  );
}
