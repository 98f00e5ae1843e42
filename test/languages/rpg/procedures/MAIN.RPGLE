**FREE
ctl-opt dftactgrp(*no);
dcl-s a int(10) inz(1);
dcl-s squares int(10) dim(3);
dsply %char(factorial(25));
alias(a : a);
dsply %char(a);
dsply (counter() + counter());
dsply (describe('x') + describe('y' : *omit) + describe('  z' : 1.5));
squares = firstSquares();
dsply %char(%xfoot(squares));
monitor;
  fails();
on-error;
  dsply %char(%status);
endmon;
dsply recovers();
*inlr = *on;

dcl-proc factorial;
  dcl-pi *n packed(31);
    n packed(3) value;
  end-pi;
  if n < 2;
    return 1;
  endif;
  return n * factorial(n - 1);
end-proc;

dcl-proc alias;
  dcl-pi *n;
    first int(10);
    second int(10);
  end-pi;
  first = 1;
  second += first;
end-proc;

dcl-proc counter;
  dcl-pi *n char(1) end-pi;
  dcl-s calls zoned(1) static;
  dcl-s fresh zoned(1);
  fresh += 1;
  calls += fresh;
  return %char(calls);
end-proc;

dcl-proc describe;
  dcl-pi *n varchar(20);
    name varchar(5) const options(*trim);
    amount packed(5:2) const options(*nopass : *omit);
  end-pi;
  if %parms() < %parmnum(amount);
    return name + '-';
  elseif %addr(amount) = *null;
    return name + '0';
  endif;
  return name + %char(amount);
end-proc;

dcl-proc firstSquares;
  dcl-pi *n int(10) dim(3) end-pi;
  return %list(1 : 4 : 9);
end-proc;

dcl-proc fails;
  dcl-s zero int(3);
  a = a / zero;
end-proc;

dcl-proc recovers;
  dcl-pi *n varchar(30) end-pi;
  dcl-s zero int(3);
  return %char(a / zero);
  begsr *pssr;
    return 'recovered from ' + %char(%status);
  endsr;
end-proc;
