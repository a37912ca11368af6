import { mount } from "./mount.js";
import * as pageScenes from "./page-scenes.js";
import * as scenes from "./scenes.js";

window.mount = (name, options) => mount({ ...scenes, ...pageScenes }[name], options);
