     FORDERS    IP   E           K DISK
     IHEADR         01
     ILINER         02
     C   01CUST          DSPLY
     C   02ITEM          DSPLY
