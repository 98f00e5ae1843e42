     H FIXNBR(*ZONED : *INPUTPACKED)
     FLINES     IF   F    4        DISK
     D RECORD          DS
     D ZONED                          3S 0
     ILINES     NS
     I                             P    1    2 0PACKED
       dsply %char(zoned);
       record = x'F14BC3';
       dsply %char(zoned);
       read lines;
       dsply %char(packed);
       return;
