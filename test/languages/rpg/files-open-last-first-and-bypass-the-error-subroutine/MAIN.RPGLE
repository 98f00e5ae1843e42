**FREE
dcl-f first extmbr('NONE');
dcl-f second disk(10);
*inlr = *on;
begsr *pssr;
  dsply 'not reached';
endsr;
