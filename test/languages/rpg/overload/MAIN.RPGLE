**free
dcl-pr describe varchar(10) overload(ofText : ofDate : ofTwo);
dsply describe('abc');
dsply describe(d'2024-01-02');
dsply describe(1 : describe('x'));
return;
dcl-proc ofText;
  dcl-pi *n varchar(10); a varchar(5) const; end-pi;
  return 'text';
end-proc;
dcl-proc ofDate;
  dcl-pi *n varchar(10); a date const; end-pi;
  return 'date';
end-proc;
dcl-proc ofTwo;
  dcl-pi *n varchar(10); a int(10) value; b varchar(10) const; end-pi;
  return 'two ' + b;
end-proc;
