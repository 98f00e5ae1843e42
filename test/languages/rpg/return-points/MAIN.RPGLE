**free
dcl-s point char(6);
dcl-s n int(10);
dcl-s zero int(10);
n += 1;
dsply (%char(n) + '[' + point + ']');
if n = 1;
  exsr *pssr;
endif;
n = 1 / zero;
return;
begsr *pssr;
  if n < 3;
    point = '*DETC';
  endif;
endsr point;
