**FREE
dcl-pr main extpgm;
  label char(3) const;
end-pr;
main('one');
main('two');
*inlr = *on;
