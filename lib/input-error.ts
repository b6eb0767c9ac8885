/** A fault in what the user gave us. Its message is shown as it is: exit 2 in a shell, status 400 in the API. */
export class InputError extends Error {
  override readonly name: string = 'InputError'
}
