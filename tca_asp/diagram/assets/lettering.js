// What a label needs where it stands, by the rules of `Placed` in labels.py.
// A label is its `offset` from the node, `half` its size, and the `reach` that needs no leader.
const LEADER_GAP = 2; // A leader stops so far short of the letters.

// The offset at which a line from the node ends, or null if the label is near enough.
function leaderEnd({ offset, half, reach }) {
  const nearest = offset.map((centre, axis) => clamp(0, centre - half[axis], centre + half[axis]));
  const length = Math.hypot(...nearest);
  return length > reach ? nearest.map((part) => part * (1 - LEADER_GAP / length)) : null;
}

// Lines are flush with the side that faces the node: -1 for the left, 1 for the right, 0 if centred.
const flushSide = ({ offset: [dx], half: [wide] }) => (Math.abs(dx) < wide - 1 ? 0 : -Math.sign(dx));

// Whether one of the segments passes behind the label of the node at this place.
function needsBacking({ offset, half: [wide, tall] }, place, segments) {
  const room = data.edgeRoom;
  return segments.some(([x1, y1, x2, y2]) => {
    const dx = (x2 - x1) / 2, dy = (y2 - y1) / 2;
    const x = place.x + offset[0] - (x1 + dx), y = place.y + offset[1] - (y1 + dy);
    return Math.abs(x) < wide + Math.abs(dx) + room && Math.abs(y) < tall + Math.abs(dy) + room
      && Math.abs(x * dy - y * dx) < wide * Math.abs(dy) + tall * Math.abs(dx) + room * Math.hypot(dx, dy);
  });
}

const labelAt = (node, name, place) => ({ ...data.labels[node][name], offset: place.labels[name] });
