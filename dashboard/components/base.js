// Text always goes in as text nodes, so nothing that a user typed can become markup.
function h(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element[name] = value;
    else if (value !== false && value != null) element.setAttribute(name, value === true ? "" : value);
  }
  element.append(...children.flat().filter((child) => child != null && child !== false));
  return element;
}

function rootOf(parent) {
  return parent.querySelector(".root") ?? parent.appendChild(h("div", { class: "root" }));
}

// Streamlit calls a component again whenever its data changes; `Kind` is built only once.
function keepAlive(Kind) {
  return ({ parentElement, data, setTriggerValue }) => {
    const root = rootOf(parentElement);
    const instance = (root.instance ??= new Kind(root));
    instance.send = (event) => setTriggerValue("event", event);
    instance.update(data);
    return () => {
      instance.close?.();
      root.remove();
    };
  };
}

function clock(seconds) {
  const whole = Math.max(0, Math.floor(seconds));
  return `${Math.floor(whole / 60)}:${String(whole % 60).padStart(2, "0")}`;
}

async function fetchAudio(recordingId) {
  const response = await fetch(`/api/recordings/${recordingId}/audio`);
  if (!response.ok) throw new Error(await response.text());
  return response.blob();
}
