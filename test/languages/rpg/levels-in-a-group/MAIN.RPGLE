     FLINES     IP   E           K DISK
     ILINE
     I                                          ORDERNO       L2
     I                                          LINENO        L1
     CL1   LINENO        IFGT      1
     CL1   'line'        DSPLY
     CL2   'order'       DSPLY
     CL1                 ENDIF
