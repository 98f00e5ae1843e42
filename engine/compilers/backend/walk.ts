// Generic traversal of the intermediate form, so that each analysis names only the nodes that it cares about.

import type { Expression, Place, Statement } from './ir.ts';

export type Node = Expression | Statement;

const NONE: readonly Node[] = [];

function placeChildren({ base, index }: Place): Node[] {
  const nodes: Node[] = base.kind === 'pointer' ? [base.pointer] : [];
  if (index) nodes.push(index);
  return nodes;
}

export function children(node: Node): readonly Node[] {
  switch (node.kind) {
    case 'load':
    case 'address':
      return placeChildren(node.place);
    case 'store':
      return [...placeChildren(node.place), node.value];
    case 'copy':
      return [...placeChildren(node.to), ...placeChildren(node.from)];
    case 'list':
      return node.items;
    case 'fraction':
      return [node.left, node.right, node.otherwise];
    case 'arithmetic':
    case 'divide':
    case 'remainder':
    case 'compare':
    case 'and':
    case 'or':
    case 'concat':
      return [node.left, node.right];
    case 'slice':
      return node.count ? [node.operand, node.start, node.count] : [node.operand, node.start];
    case 'negate':
    case 'not':
    case 'length':
    case 'retype':
    case 'shorten':
    case 'check':
    case 'call':
      return [node.operand];
    case 'choose':
      return [node.condition, node.whenTrue, node.whenFalse];
    case 'intrinsic':
      return node.operands;
    case 'sequence':
      return [...node.effects, node.result];
    case 'assign':
    case 'evaluate':
    case 'throw':
      return [node.value];
    case 'return':
      return node.value ? [node.value] : NONE;
    case 'if':
      return [node.condition, ...node.whenTrue, ...node.whenFalse];
    case 'block':
    case 'loop':
      return node.body;
    case 'try':
      return [...node.body, ...node.handler];
    default:
      return NONE;
  }
}

export function visit(nodes: readonly Node[], visitor: (node: Node) => void): void {
  for (const node of nodes) {
    visitor(node);
    visit(children(node), visitor);
  }
}

/** Whether evaluating it twice is the same as evaluating it once. */
export function isPure(node: Node): boolean {
  if (node.kind === 'intrinsic' || node.kind === 'call' || node.kind === 'sequence') return false;
  return children(node).every(isPure);
}
