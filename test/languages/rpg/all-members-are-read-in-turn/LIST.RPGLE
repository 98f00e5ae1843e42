**FREE
dcl-f numbers keyed infds(info);
dcl-ds info;
  member char(10) pos(129);
end-ds;
read numbers;
dow not %eof;
  dsply (%trim(member) + ' ' + %char(n));
  read numbers;
enddo;
*inlr = *on;
