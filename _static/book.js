// A page opened from disk may not fetch others, so its search results come without excerpts.
if (location.protocol === "file:") DOCUMENTATION_OPTIONS.SHOW_SEARCH_SUMMARY = false;

// A page's first video starts by itself, unless the reader has asked for less motion.
document.addEventListener("DOMContentLoaded", () => {
  const video = document.querySelector("article video[muted]");
  if (video && !matchMedia("(prefers-reduced-motion: reduce)").matches) {
    video.autoplay = true;
    video.load();
  }
});
