// Where the words of a network go. Each cluster gets an island of its own, and linked islands lie side by side.

const SPACING = 34; // an island of n words has a radius of SPACING × √n
const GOLDEN_ANGLE = Math.PI * (3 - Math.sqrt(5));
const PAIRS_COMPARED = 3e7; // in all rounds together, which bounds the time

const spiral = (place, spacing) => ({
  x: spacing * Math.sqrt(place + 0.5) * Math.cos(place * GOLDEN_ANGLE),
  y: spacing * Math.sqrt(place + 0.5) * Math.sin(place * GOLDEN_ANGLE),
});

/** Move two points towards each other by a share of the way between them. A negative share parts them. */
function draw(one, other, share) {
  const [x, y] = [(other.x - one.x) * share, (other.y - one.y) * share];
  one.x += x;
  one.y += y;
  other.x -= x;
  other.y -= y;
}

function separate(points, room) {
  for (let first = 0; first < points.length; first++) {
    for (let second = 0; second < first; second++) {
      const [one, other] = [points[first], points[second]];
      const distance = Math.sqrt((one.x - other.x) ** 2 + (one.y - other.y) ** 2) || 0.01;
      if (distance < room(one, other)) draw(one, other, (distance - room(one, other)) / distance / 2);
    }
  }
}

function placeIslands(islands, edges) {
  const bridges = Map.groupBy(
    edges.filter(({ from, to }) => from.island !== to.island),
    ({ from, to }) => `${from.cluster} ${to.cluster}`,
  );
  const most = Math.max(...[...bridges.values()].map((bridge) => bridge.length));
  for (const [place, island] of islands.entries()) Object.assign(island, spiral(place, 2 * islands[0].radius));
  const rounds = Math.min(300, PAIRS_COMPARED / islands.length ** 2);
  for (let round = 0; round < rounds; round++) {
    const heat = Math.max(0, 1 - round / rounds / 0.9);
    for (const bridge of bridges.values())
      draw(bridge[0].from.island, bridge[0].to.island, (0.008 * heat * bridge.length) / most);
    for (const island of islands)
      Object.assign(island, { x: island.x * (1 - 0.008 * heat), y: island.y * (1 - 0.06 * heat) });
    separate(islands, (one, other) => one.radius + other.radius + SPACING);
  }
}

/** Give every node an x and a y. Nodes have a cluster, and come with the most important first. */
export function layOut(nodes, edges) {
  const groups = [...Map.groupBy(nodes, (node) => node.cluster).values()].sort((a, b) => b.length - a.length);
  const islands = groups.map((members) => ({ members, radius: SPACING * Math.sqrt(members.length) }));
  for (const island of islands) for (const node of island.members) node.island = island;
  placeIslands(islands, edges);
  for (const { members, x, y } of islands) {
    for (const [place, node] of members.entries()) {
      const offset = spiral(place, SPACING);
      Object.assign(node, { x: x + offset.x, y: y + offset.y });
    }
  }
  const rounds = Math.min(
    120,
    Math.floor(PAIRS_COMPARED / groups.reduce((sum, members) => sum + members.length ** 2, 1)),
  );
  for (let round = 0; round < rounds; round++) {
    const heat = Math.max(0, 1 - round / rounds / 0.8);
    for (const { from, to } of edges) draw(from, to, heat * (from.island === to.island ? 0.02 : 0.001));
    for (const island of islands) {
      separate(island.members, () => 1.65 * SPACING);
      for (const node of island.members) {
        const beyond = Math.hypot(node.x - island.x, node.y - island.y) / island.radius;
        if (beyond > 1)
          Object.assign(node, {
            x: island.x + (node.x - island.x) / beyond,
            y: island.y + (node.y - island.y) / beyond,
          });
      }
    }
  }
}
