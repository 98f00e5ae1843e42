**FREE
dcl-f lines usage(*update) keyed;
dcl-pr signal extpgm;
  queue char(10) const;
end-pr;
dcl-pr await extpgm;
  queue char(10) const;
end-pr;
chain (1 : 2) line;
signal('HELD');
await('FREE');
*inlr = *on;
