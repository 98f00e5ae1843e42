     FMASTER    IP   F    3        DISK
     FDETAIL    IS   F    3        DISK
     IMASTER    NS  01
     I                                  1    1 0KEY           L1M1
     I                                  1    3  LINE
     IDETAIL    NS  02    1 C*
     I                                  1    3  LINE
     I          NS  03
     I                                  1    1 0KEY           L1M1
     I                                  1    3  LINE
       dsply (line + ' ' + *in01 + *in02 + *in03 + ' ' + *inmr + *inl1);
