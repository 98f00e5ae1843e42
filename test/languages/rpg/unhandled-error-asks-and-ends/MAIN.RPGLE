**FREE
dcl-ds *n;
  blank packed(5);
end-ds;
blank += 1;
dsply 'never';
*inlr = *on;
