**free
dcl-s n int(10);
dsply 'main';
return;
begsr *inzsr;
  n += 1;
  dsply %char(n);
  if n = 1;
    return;
  endif;
endsr;
