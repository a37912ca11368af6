/** Like `Promise.all` over a map, with at most `limit` under way at once. Nothing more starts after a failure. */
export async function mapAtMost<Input, Output>(
  limit: number,
  inputs: readonly Input[],
  work: (input: Input, index: number) => Promise<Output>,
): Promise<Output[]> {
  const outputs: Output[] = [];
  let next = 0;
  const drain = async (): Promise<void> => {
    while (next < inputs.length) {
      const index = next++;
      outputs[index] = await work(inputs[index]!, index).catch((error: unknown) => {
        next = inputs.length;
        throw error;
      });
    }
  };
  await Promise.all(Array.from({ length: limit }, drain));
  return outputs;
}
