**FREE
dcl-c quotes 'a"b\''c`${d}*/</script>';
dcl-s __proto__ char(30) inz(quotes);
dcl-s constructor varchar(20) inz('");throw 1;//');
dsply __proto__;
dsply constructor;
dsply %char(%len(x'0D251500'));
*inlr = *on;
