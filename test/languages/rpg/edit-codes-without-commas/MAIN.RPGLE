**free
dcl-s p packed(9 : 2) inz(-1234.56);
dsply ('[' + %editc(p : 'L') + '][' + %editc(p : 'P') + ']');
return;
