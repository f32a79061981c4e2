/** Flat tables, in which the last variable of the scope varies fastest. */
import { range } from "../../ui/basics";

export type Scope = readonly number[];

export function cellCount(scope: Scope, counts: Scope): number {
  return scope.reduce((cells, variable) => cells * (counts[variable] as number), 1);
}

/**
 * Where each cell of a table over `scope` lies in one over `part`, whose variables may stand in another order.
 * Cell `row * inner.length + column` lies at `outer[row] + inner[column]`, so two short lists serve any size.
 */
export class Projection {
  private readonly outer: Int32Array;
  private readonly inner: Int32Array;

  constructor(scope: Scope, part: Scope, counts: Scope) {
    const strideOf = (variable: number): number =>
      part.includes(variable) ? cellCount(part.slice(part.indexOf(variable) + 1), counts) : 0;
    const offsets = (variables: Scope): Int32Array =>
      Int32Array.from(
        variables.reduce(
          (found, variable) => {
            const steps = range(0, (counts[variable] as number) - 1).map((n) => n * strideOf(variable));
            return found.flatMap((offset) => steps.map((step) => offset + step));
          },
          [0],
        ),
      );
    let split = 0;
    while (cellCount(scope.slice(0, split + 1), counts) ** 2 < cellCount(scope, counts)) split++;
    [this.outer, this.inner] = [offsets(scope.slice(0, split)), offsets(scope.slice(split))];
  }

  /** Add to each cell of `whole` the cell of `part` that it lies in. */
  spread(part: Float64Array, whole: Float64Array): void {
    const { outer, inner } = this;
    for (let row = 0, cell = 0; row < outer.length; row++) {
      const start = outer[row] as number;
      for (let column = 0; column < inner.length; column++, cell++)
        (whole[cell] as number) += part[start + (inner[column] as number)] as number;
    }
  }

  /** Add each cell of `whole` to the cell of `part` that it lies in. */
  gather(whole: Float64Array, part: Float64Array): Float64Array {
    const { outer, inner } = this;
    for (let row = 0, cell = 0; row < outer.length; row++) {
      const start = outer[row] as number;
      // Neighbours often lie in the same cell, and a variable sums them faster than an array does.
      let offset = 0;
      let sum = 0;
      for (let column = 0; column < inner.length; column++, cell++) {
        if (inner[column] !== offset) {
          (part[start + offset] as number) += sum;
          offset = inner[column] as number;
          sum = 0;
        }
        sum += whole[cell] as number;
      }
      (part[start + offset] as number) += sum;
    }
    return part;
  }
}
