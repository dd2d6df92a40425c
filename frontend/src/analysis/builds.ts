/** How a call of a scenario is built, in words. */
interface Built {
  optimisation?: string | null;
  compiler?: string | null;
  compiler_defaults?: string | null;
}

/** All that was stated, less what goes without saying. */
export function buildText(
  { optimisation, compiler, compiler_defaults }: Built,
  flags?: string | null,
) {
  const level = optimisation?.startsWith("O") ? `-${optimisation}` : `${optimisation} build`;
  const words = [
    compiler === "clang" && "Clang",
    optimisation && level,
    flags,
    compiler_defaults === "stock" && "stock options",
  ];
  return words.filter(Boolean).join(" ");
}
