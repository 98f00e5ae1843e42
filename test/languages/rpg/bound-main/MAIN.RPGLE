     H DFTACTGRP(*NO)
     D N               S              5P 0 INZ(1)
     C                   CALLB     'ADDER'
     C                   PARM                    N
     C                   CALLB     'ADDER'
     C                   PARM                    N
     C     N             DSPLY
     C                   RETURN
