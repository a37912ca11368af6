/** A shadcn app's helper for joining classes. */
export function cn(...classes: (string | false | undefined)[]): string {
  return classes.filter(Boolean).join(" ");
}
