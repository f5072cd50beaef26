const KEY = "spirv-debuginfo theme";

/** A page in a sandbox, as CI services show one, is refused storage. Its theme then lasts until a reload. */
function stored(use: (storage: Storage) => void): void {
  try {
    use(localStorage);
  } catch {}
}

export function switchThemeWith(button: HTMLElement): void {
  const { style } = document.documentElement;
  stored((storage) => {
    style.colorScheme = storage.getItem(KEY) ?? "";
  });
  button.addEventListener("click", () => {
    const isDark = style.colorScheme
      ? style.colorScheme === "dark"
      : matchMedia("(prefers-color-scheme: dark)").matches;
    style.colorScheme = isDark ? "light" : "dark";
    stored((storage) => storage.setItem(KEY, style.colorScheme));
  });
}
