export default {
  // Next would otherwise take the repository around this app for its root, and write files of its own into it.
  turbopack: { root: import.meta.dirname },
  agentRules: false,
  experimental: { agentUpgrade: false },
};
