/** Something that happened in an action, and that the hub is told once. */
export class Flag {
  isRaised = false;

  take(): boolean {
    const { isRaised } = this;
    this.isRaised = false;
    return isRaised;
  }
}
