/** What a testbed has acquired so far, released last first. Node 20 and 22 have no AsyncDisposableStack. */
export class Releases implements AsyncDisposable {
  private readonly held: (() => PromiseLike<void>)[] = [];

  use<T extends AsyncDisposable>(resource: T): T {
    this.defer(() => resource[Symbol.asyncDispose]());
    return resource;
  }

  defer(release: () => PromiseLike<void>): void {
    this.held.push(release);
  }

  /** Hands everything on to a new owner, once all of it has been acquired. */
  move(): Releases {
    const owner = new Releases();
    owner.held.push(...this.held.splice(0));
    return owner;
  }

  async [Symbol.asyncDispose](): Promise<void> {
    const errors: Error[] = [];
    for (let release; (release = this.held.pop());)
      await release().then(undefined, (error: Error) => errors.push(error));
    if (errors.length > 0) throw new AggregateError(errors, errors.map(({ message }) => message).join("\n"));
  }
}
