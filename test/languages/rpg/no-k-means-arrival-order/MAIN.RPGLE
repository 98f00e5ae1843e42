     FBYORDER   IP   E             DISK
     ILINE          01
     I                                          ORDERNO       L1
     CL1                 MOVE      ORDERNO       DIGIT             1
     CL1   DIGIT         DSPLY
