export function parameterTypes(signature: string): string[] {
  return signature.slice(signature.indexOf("(") + 1, -1).match(/[^,]+/g) ?? [];
}
