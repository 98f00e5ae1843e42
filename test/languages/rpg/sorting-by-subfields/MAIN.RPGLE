**free
dcl-ds pairs; pair char(2) dim(3); key char(1) overlay(pair) descend; end-ds;
dcl-ds people qualified dim(4); town char(1); age char(1); end-ds;
dcl-enum sizes; small 2; large 9; medium 5; end-enum;
pairs = 'b1a2c3';
sorta key;
dsply pairs;
people = %list('b2' : 'a2' : 'b1' : 'a1');
sorta people %fields(town : age);
dsply (people(1) + people(2) + people(3) + people(4));
sorta(d) people %fields(age : town);
dsply (people(1) + people(2) + people(3) + people(4));
dsply (%char(%loval(sizes)) + %char(%hival(sizes)));
return;
