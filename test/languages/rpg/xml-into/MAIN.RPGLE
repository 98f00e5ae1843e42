**free
dcl-ds status psds; found int(20) pos(372); end-ds;
dcl-ds item qualified template; code char(2); price packed(5 : 2); name varchar(10); end-ds;
dcl-ds order qualified; due date(*eur); paid ind; numitem int(5); item likeds(item) dim(3); end-ds;
dcl-s sizes int(10) dim(3);
dcl-s note varchar(20);
dcl-s text varchar(300);
text = '<order paid="1"><due>2031-02-03</due>' +
  '<item code="A1" price="1.255"> big   &amp; red </item><item code="B2" price="-2"/></order>';
xml-into(h) order %xml(text : 'countprefix=num datasubf=name');
dsply (%char(order.due) + ' ' + order.paid + ' ' + %char(order.numitem));
dsply (%char(order.item(1).price) + ' ' + order.item(1).name);
xml-into sizes %xml('<a><x:Size>4</x:Size><b/><x:SIZE>5</x:SIZE></a>' : 'ns=remove case=any path=a/size');
dsply (%char(found) + ' ' + %char(%xfoot(sizes)));
xml-into note %xml('<note> a&own;<![CDATA[<b>]]></note>' : 'trim=none');
dsply ('[' + note + ']');
xml-into(e) order %xml(text : 'datasubf=name');
dsply %char(%status);
xml-into(e) order %xml(text : 'allowmissing=yes');
dsply %char(%status);
xml-into(e) order %xml(text : 'allowmissing=yes allowextra=yes');
dsply %char(%status);
xml-into(e) note %xml('<note>');
dsply %char(%status);
xml-into(e) note %xml('<note/>' : 'allowextra=ok');
dsply %char(%status);
xml-into(e) note %xml('/tmp/none.xml' : 'doc=file');
dsply %char(%status);
return;
