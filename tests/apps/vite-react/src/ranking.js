const ROUNDS = 25_000_000;

export function rankTeas(teas) {
  const scores = new Map(teas.map((tea) => [tea, scoreOf(tea)]));
  return teas.toSorted((a, b) => scores.get(a) - scores.get(b));
}

// Planted: this blocks the page for hundreds of milliseconds.
function scoreOf(tea) {
  let score = 0;
  for (let round = 0; round < ROUNDS; round++) score = (score * 31 + tea.charCodeAt(round % tea.length)) % 9973;
  return score;
}
