// Storage that a program allocates and frees itself.

import type { Job } from '../system/job.ts';
import { Fault } from '../values/fault.ts';
import { Pointer, Space } from '../values/storage.ts';
import { freeSpace } from './pointers.ts';

/** IBM's limit on one allocation in single-level storage. */
const MAX_ALLOCATION = 16_776_704;
/** Ours, on all that one job holds at once. */
const MAX_HEAP = 512 * 1024 * 1024;
/** The machine rounds every allocation up to this. */
const GRANULE = 16;
/** What an allocation costs beyond its bytes, so that millions of tiny ones count too. */
const OVERHEAD = 256;

class Heap {
  readonly spaces = new WeakSet<Space>();
  used = 0;
}

export function allocateHeap(job: Job, size: number): Pointer {
  if (size < 1 || size > MAX_ALLOCATION) throw new Fault('RNX0425');
  const heap = job.attached(Heap);
  if (heap.used + size > MAX_HEAP) throw new Fault('RNX0426');
  const space = new Space(Math.ceil(size / GRANULE) * GRANULE);
  heap.spaces.add(space);
  heap.used += space.bytes.length + OVERHEAD;
  job.fuel -= size >> 6;
  return new Pointer(space, 0);
}

function heapOf(job: Job, pointer: Pointer | null): Heap {
  const heap = job.attached(Heap);
  if (pointer?.offset !== 0 || !heap.spaces.has(pointer.space)) throw new Fault('RNX0426');
  return heap;
}

export function freeHeap(job: Job, pointer: Pointer | null): void {
  if (!pointer) return;
  const heap = heapOf(job, pointer);
  heap.used -= pointer.space.bytes.length + OVERHEAD;
  heap.spaces.delete(pointer.space);
  freeSpace(job, pointer.space);
}

export function reallocateHeap(job: Job, pointer: Pointer | null, size: number): Pointer {
  heapOf(job, pointer);
  const moved = allocateHeap(job, size);
  pointer?.space.bytes.copy(moved.space.bytes);
  freeHeap(job, pointer);
  return moved;
}
