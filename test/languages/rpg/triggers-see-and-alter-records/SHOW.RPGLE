**FREE
dcl-pi *n;
  buffer likeds(header);
  size int(10);
end-pi;
dcl-ds header qualified template;
  file char(10);
  event char(1) pos(31);
  time char(1);
  level char(1);
  ccsid int(10) pos(37);
  rrn int(10);
  oldAt int(10) pos(49);
  length int(10);
  newAt int(10) pos(65);
  nullsAt int(10) pos(73);
  fields int(10);
end-ds;
dcl-ds old extname('ACCOUNTS') qualified based(oldPlace) end-ds;
dcl-ds new extname('ACCOUNTS') qualified based(newPlace) end-ds;
oldPlace = %addr(buffer) + buffer.oldAt;
newPlace = %addr(buffer) + buffer.newAt;
dsply (%trim(buffer.file) + ' ' + buffer.event + buffer.time + buffer.level + ' ' + %char(buffer.rrn) + ' '
  + %char(old.balance) + ' ' + %char(new.balance));
if buffer.ccsid <> 37 or buffer.length <> 7 or buffer.fields <> 2 or buffer.nullsAt + 2 > size;
  dsply 'bad header';
endif;
new.balance *= 2;
return;
