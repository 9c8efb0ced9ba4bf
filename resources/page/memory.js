// Access to the browser's storage. If storage is switched off, the page still works.

function memoryIn(name) {
  const attempt = (work) => {
    try {
      return work(window[name]);
    } catch {
      return null;
    }
  };
  return {
    get: (key) => attempt((storage) => storage.getItem(key)),
    set: (key, value) => attempt((storage) => (storage.setItem(key, value), true)),
    remove: (key) => attempt((storage) => storage.removeItem(key)),
  };
}

export const ofBrowser = memoryIn("localStorage");
export const ofTab = memoryIn("sessionStorage");
