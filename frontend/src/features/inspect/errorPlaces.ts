/** A place starts a line or follows a colon, since a file's name may hold spaces. */
const LOCATED = /(?<=^|: )(?:\.\/)?([^:\n]+\.\w+):(\d+)(?::\d+)?: (.*)$/gm;

/** Splits an error into what a tool says of lines of source, and the rest. */
export function errorPlaces(error: string) {
  const places = [...error.matchAll(LOCATED)].map(([, file, line, message]) => ({
    file,
    line,
    message,
  }));
  return { places, rest: error.replace(LOCATED, "").trim() };
}
