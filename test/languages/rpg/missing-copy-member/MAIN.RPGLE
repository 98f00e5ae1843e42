**FREE
// expect: RNF0273
/copy qrpglesrc,nowhere
declaredThere = 1;
*inlr = *on;
