const ANY_RUN = null;
type Token = typeof ANY_RUN | ((character: number) => boolean);

function characterClass(body: string): Token {
  const negated = body[0] === "!" || body[0] === "^";
  const ranges = Array.from(body.slice(negated ? 1 : 0).matchAll(/(.)(?:-(.))?/gsu), ([, low, high = low]) => [
    low.codePointAt(0) ?? 0,
    high.codePointAt(0) ?? 0,
  ]);
  return (character) => ranges.some(([low, high]) => character >= low && character <= high) !== negated;
}

function tokenize(pattern: string, classes: boolean): Token[] {
  return Array.from(pattern.matchAll(classes ? /\*+|\[[^\]]+\]|./gsu : /\*+|./gsu), ([piece]): Token => {
    if (piece[0] === "*") return ANY_RUN;
    if (piece === "?") return () => true;
    if (piece[0] === "[" && piece.length > 1) return characterClass(piece.slice(1, -1));
    const wanted = piece.codePointAt(0);
    return (character) => character === wanted;
  });
}

/** Only the last `*` is ever retried, so unlike a regular expression this cannot take exponential time. */
function matches(tokens: Token[], text: string): boolean {
  let token = 0;
  let retryToken = -1;
  let retryAt = 0;
  for (let at = 0; at < text.length; ) {
    const character = text.codePointAt(at) ?? 0;
    const test = tokens[token];
    if (test === ANY_RUN) {
      if (++token === tokens.length) return true;
      retryToken = token;
      retryAt = at;
    } else if (test?.(character)) {
      token++;
      at += character > 0xffff ? 2 : 1;
    } else if (retryToken >= 0) {
      token = retryToken;
      at = ++retryAt;
    } else return false;
  }
  return token === tokens.length || (token === tokens.length - 1 && tokens[token] === ANY_RUN);
}

/**
 * The ways to read a pattern, in the order to try them: `*` is any text, slashes included, and `?` any character.
 * Brackets are first taken as they stand, as in `weights[*]`, and then as a class, as in `block_[12]`.
 */
export function globReadings(pattern: string): ((text: string) => boolean)[] {
  const readings = [
    /[*?]/.test(pattern) && tokenize(pattern, false),
    /\[.+\]/s.test(pattern) && tokenize(pattern, true),
  ];
  return readings.filter((tokens) => tokens !== false).map((tokens) => (text) => matches(tokens, text));
}
