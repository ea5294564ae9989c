// Text that an agent might paste into a vent.
import { LOWER, pasteMaker, UPPER } from "./paste-maker.ts";

export function makePastes(seed) {
  const {
    pastes,
    paste,
    digits,
    hex,
    lower,
    letters,
    base32,
    alnum,
    urlSafe,
    base64,
    word,
    uuid,
    typed,
    strong,
    phrase,
    encode,
    jwt,
    armor,
    from,
  } = pasteMaker(seed);

  // Shell commands
  paste`export WAREHOUSE_API_TOKEN=${alnum(32)} && npm run sync still gives 401`;
  paste`PGPASSWORD=${typed()} psql -h db.internal -U app -c 'select 1' hangs`;
  paste`mysql -h 10.0.3.4 -u deploy -p${typed()} shop < dump.sql fails with ERROR 1045`;
  paste`redis-cli -h cache.internal -a ${alnum(20)} ping says WRONGPASS`;
  paste`curl -u ci-bot:${alnum(24)} https://nexus.example.com/repository/npm/ returns 403`;
  paste`curl -H "X-Shop-Access: ${alnum(36)}" https://api.example.com/orders times out`;
  paste`docker login -u robot -p ${strong()} registry.example.com warns about insecure use`;
  paste`echo '${alnum(28)}' | docker login ghcr.io -u me --password-stdin was denied`;
  paste`sshpass -p '${typed()}' ssh pi@192.168.1.20 gives Permission denied`;
  paste`openssl pkcs12 -in cert.p12 -passin pass:${phrase()} -nodes: Mac verify error`;
  paste`keytool -list -keystore release.jks -storepass ${typed()} says the keystore was tampered with`;
  paste`kubectl create secret generic db --from-literal=password=${strong()} already exists`;
  paste`helm upgrade app ./chart --set postgresql.auth.password=${alnum(14)} rolled back`;
  paste`az login --service-principal -u 7c1e -p ${`${alnum(3)}8Q~${urlSafe(34)}`} --tenant corp fails`;
  paste`aws configure set aws_secret_access_key ${base64(40)} wrote to the wrong profile`;
  paste`gh secret set DEPLOY_KEY --body "${alnum(30)}" needs admin rights`;
  paste`vault login ${`hvs.${urlSafe(60)}`} says permission denied`;
  paste`npm config set //registry.example.com/:_authToken ${uuid()} had no effect`;
  paste`sqlcmd -S localhost -U sa -P '${strong()}' cannot reach the container`;
  paste`mongosh --username root --password ${typed()} --authenticationDatabase admin fails`;
  paste`ldapsearch -x -D cn=admin,dc=corp -w ${typed()} -b dc=corp: Invalid credentials (49)`;
  paste`ngrok config add-authtoken ${`${alnum(27)}_${alnum(21)}`} is rejected`;
  paste`$env:SERVICE_SECRET = "${alnum(22)}"; dotnet run still cannot see it`;
  paste`ConvertTo-SecureString "${strong()}" -AsPlainText -Force throws in constrained mode`;
  paste`setx MAPS_API_KEY ${alnum(26)} only applies to new terminals`;
  paste`unzip -P ${typed()} fixtures.zip: incorrect password`;
  paste`echo "deploy:${typed()}" | chpasswd fails in the Dockerfile`;
  paste`kubeadm join 10.0.0.1:6443 --token ${`${lower(6)}.${lower(16)}`} timed out`;
  paste`sonar-scanner -Dsonar.login=${hex(40)} -Dsonar.projectKey=shop is not authorized`;
  paste`heroku config:set SESSION_KEY=${hex(64)} restarted every dyno`;

  // URLs and connection strings
  paste`could not connect to postgres://app:${strong().replace(/#/g, "_")}@db.internal:5432/shop`;
  paste`Error: connect ECONNREFUSED rediss://:${alnum(32)}@cache.example.com:6380`;
  paste`fatal: unable to access 'https://oauth2:${alnum(20)}@git.example.com/team/app.git/'`;
  paste`git clone https://${hex(40)}@git.example.com/team/app.git asks for a password`;
  paste`jdbc:sqlserver://db:1433;databaseName=shop;user=sa;password=${typed()};encrypt=true fails`;
  paste`Server=tcp:db.example.net;Uid=app;Pwd=${strong()};Timeout=30 is refused`;
  paste`DefaultEndpointsProtocol=https;AccountName=media;AccountKey=${base64(86)}==;EndpointSuffix=core.windows.net`;
  paste`GET https://api.example.com/v2/weather?q=Oslo&appid=${hex(32)} returned 429`;
  paste`403 on https://media.blob.core.windows.net/a/b.png?sv=2022-11-02&sp=r&sig=${alnum(43)}%3D`;
  paste`https://bucket.s3.amazonaws.com/a.csv?X-Amz-Expires=60&X-Amz-Signature=${hex(64)} had expired`;
  paste`POST https://hooks.slack.com/services/T0AAAAAAAA/B0BBBBBBBB/${alnum(24)} gave no_service`;
  paste`https://discord.com/api/webhooks/118273645509182736/${urlSafe(68)} is rate limited`;
  paste`https://api.telegram.org/bot${`${digits(10)}:AA${urlSafe(33)}`}/sendMessage returns 400`;
  paste`Sentry.init({ dsn: "https://${hex(32)}@o4501.ingest.sentry.io/4502" }) drops events`;
  paste`RPC https://eth-mainnet.g.alchemy.com/v2/${alnum(32)} refuses eth_getLogs`;
  paste`the callback was http://localhost:3000/cb#access_token=${urlSafe(48)}&token_type=bearer`;
  paste`dial error for app:${typed()}@tcp(mysql:3306)/shop?parseTime=true`;
  paste`sqlplus scott/${typed()}@//oracle:1521/XEPDB1 gives ORA-01017`;
  paste`pip install --index-url https://__token__:${urlSafe(40)}@pypi.example.com/simple lib fails`;
  paste`Jupyter is running at http://127.0.0.1:8888/lab?token=${hex(48)} but the port is not forwarded`;

  // Configuration files
  paste`.env has\nDB_HOST=localhost\nDB_PASS=${typed()}\nDB_NAME=shop\nand dotenv ignores it`;
  paste`spring.datasource.password=${phrase()} is overridden by the profile`;
  paste`database:\n  user: app\n  password: ${strong()}\n  pool: 5`;
  paste`env:\n  - name: PAYMENT_SECRET\n    value: "${alnum(18)}"\n  - name: PORT\n    value: "80"`;
  paste`kind: Secret\nmetadata:\n  name: db\ndata:\n  url: ${encode(`postgres://app:${typed()}@db/shop`)}`;
  paste`apiVersion: v1\nkind: Secret\ntype: Opaque\ndata:\n  admin: ${encode(typed())}\n`;
  paste`{"auths":{"registry.example.com":{"auth":"${encode(`robot:${alnum(12)}`)}"}}}`;
  paste`~/.netrc has machine api.example.com login me password ${alnum(16)} but curl ignores it`;
  paste`.pgpass holds db.internal:5432:shop:app:${typed()} and has mode 644`;
  paste`<server><id>nexus</id><username>ci</username><password>${strong()}</password></server>`;
  paste`<add key="SmtpPassword" value="${typed()}" /> is not picked up by the transform`;
  paste`[pypi]\nusername = __token__\npassword = ${`pypi-AgEI${urlSafe(70)}`}`;
  paste`[Interface]\nPrivateKey = ${base64(43)}=\nAddress = 10.8.0.2/24`;
  paste`network={\n ssid="lab"\n psk="${phrase()}"\n}`;
  paste`redis.conf sets requirepass ${alnum(15)} but the health check does not send it`;
  paste`define('DB_PASSWORD', '${strong()}'); in wp-config.php is stale`;
  paste`ENV NPM_TOKEN ${uuid()} ends up in the image history`;
  paste`users:\n- name: admin\n  user:\n    client-key-data: ${encode(`${armor("BEGIN", "EC PRIVATE KEY")}\n${base64(64)}`)}`;
  paste`secret_key_base: ${hex(128)} differs between pods`;
  paste`variable "db_password" {\n  type    = string\n  default = "${typed()}"\n}`;
  paste`signingConfigs { release { storePassword "${typed()}" } } breaks the debug build`;
  paste`APP_KEY=base64:${base64(43)}= gives "The MAC is invalid"`;
  paste`api_key: >-\n  ${lower(30)}\nregion: eu`;
  paste`<key>APISecret</key>\n<string>${alnum(20)}</string>`;

  // Output of tools
  paste`~ password = "${typed()}" -> "${typed()}" # forces replacement`;
  paste`-  STRIPE_SIGNING: ${`whsec_${alnum(32)}`}\n+  STRIPE_SIGNING: ${`whsec_${alnum(32)}`}`;
  paste`@@ -3 +3 @@\n-smtp_password = ${typed()}\n+smtp_password = ${typed()}`;
  paste`{"Name": "/prod/db/password", "Type": "SecureString", "Value": "${strong()}", "Version": 3}`;
  paste`[{"value":"${alnum(16)}","key":"MAILER_API_KEY","target":["production"]}]`;
  paste`AWS Access Key ID [None]: ${`AKIA${base32(16)}`}\nAWS Secret Access Key [None]: ${base64(40)}`;
  paste`Enter passphrase for key '/home/me/.ssh/id_ed25519': ${phrase()}`;
  paste`[sudo] password for deploy: ${typed()}\nSorry, try again.`;
  paste`? Paste your authentication token: ${lower(28)}`;
  paste`Unseal Key 1: ${base64(44)}\nInitial Root Token: ${`s.${alnum(24)}`}`;
  paste`[Note] A temporary password is generated for root@localhost: ${strong()}`;
  paste`Using generated security password: ${uuid()}`;
  paste`Key        Value\n---        -----\npassword   ${alnum(14)}\nusername   app`;
  paste`| Variable | Value |\n| SMTP_PASSWORD | ${typed()} |\n| SMTP_PORT | 587 |`;
  paste`"SecretString": "{\\"username\\":\\"app\\",\\"password\\":\\"${strong()}\\"}"`;
  paste`"Credentials": {"SessionToken": "${`IQoJb3JpZ2lu${base64(180)}`}", "Expiration": "2026-01-01"}`;
  paste`> GET /v1/me HTTP/2\n> authorization: Bearer ${jwt()}\n< HTTP/2 401`;
  paste`Proxy-Authorization: Basic ${encode(`me:${typed()}`)} is stripped on redirect`;
  paste`Cookie: theme=dark; connect.sid=${`s%3A${alnum(32)}`}; lang=en is not forwarded`;
  paste`Set-Cookie: PHPSESSID=${lower(26)}; path=/; HttpOnly is dropped by the proxy`;
  paste`AssertionError: expected token '${alnum(20)}' to equal '${alnum(20)}'`;
  paste`401 Incorrect API key provided: ${lower(32)}. Check your account settings.`;
  paste`CalledProcessError: Command '['pg_restore', '--password', '${typed()}', '-d', 'shop']' returned 1`;
  paste`spawnargs: [ 'login', '--api-key', '${hex(24)}', '--json' ]`;
  paste`args:\n  - --client-secret\n  - ${alnum(18)}\n  - --verbose`;
  paste`subprocess.run(["mysql", "-u", "root", "-p${typed()}", "shop"]) prints a warning`;
  paste`level=error msg="login failed" user=svc passwd=${typed()} attempt=3`;
  paste`Config(host='db', port=5432, password='${strong()}', ssl=False) shows in the traceback`;
  paste`&{Host:smtp.example.com User:mailer Password:${typed()} Port:587}`;
  paste`+ curl -s -d grant_type=client_credentials -d client_secret=${urlSafe(27)} https://id.example.com/token`;
  paste`root:${`$6$${alnum(16)}$${alnum(86)}`}:19700:0:99999:7::: is in the image`;
  paste`${`${armor("BEGIN", "OPENSSH PRIVATE KEY")}\n${base64(70)}\n${base64(70)}`}\n is "invalid format"`;
  paste`"private_key": "${`${armor("BEGIN", "PRIVATE KEY")}\\n${base64(64)}\\n${base64(64)}`}\\n" loses its line ends`;
  paste`otpauth://totp/Shop:me?secret=${base32(32)}&issuer=Shop gives wrong codes`;

  // Source code
  paste`const client = new Client("${alnum(40)}") throws at import time`;
  paste`cohere.Client('${alnum(40)}') raises TooManyRequestsError`;
  paste`algoliasearch("LATENCY", "${hex(32)}") cannot write to the index`;
  paste`requests.get(url, auth=("admin", "${typed()}")) gets 401`;
  paste`smtp.login("bot@example.com", "${letters(16)}") raises SMTPAuthenticationError`;
  paste`jwt.sign(payload, "${alnum(32)}", { expiresIn: "1h" }) is hard-coded`;
  paste`os.environ["SEARCH_API_KEY"] = "${hex(20)}" is set too late`;
  paste`req.Header.Set("X-Api-Key", "${lower(24)}") is lost on retry`;
  paste`const secret = process.env.JWT_SECRET || "${phrase()}" hides the missing variable`;
  paste`private static final String API_SECRET = "${alnum(19)}"; fails the scan`;
  paste`dataSource.setPassword("${typed()}") is ignored by the pool`;
  paste`let api_token: &str = "${lower(22)}"; does not live long enough`;
  paste`CREATE USER app IDENTIFIED BY '${strong()}'; fails the password policy`;
  paste`ALTER ROLE app WITH PASSWORD '${typed()}'; needs a superuser`;
  paste`await page.fill('#password', '${typed()}') times out`;
  paste`new Wallet("0x${hex(64)}", provider) has no funds`;
  paste`Fernet(b'${urlSafe(43)}=') raises InvalidToken`;
  paste`'api_secret' => '${alnum(27)}', is cached by config:cache`;

  // Prose
  paste`The staging password is ${typed()} and the docs give another`;
  paste`I tried ${alnum(32)} from the wiki and got 401 again`;
  paste`The key ${hex(32)} was revoked without notice`;
  paste`Logged in with admin / ${strong()} as the README says, and it failed`;
  paste`The user gave me ${urlSafe(43)} but it has no write scope`;
  paste`Rotated the token from ${lower(24)} to ${lower(24)} and CI still has the old one`;
  paste`**API key:** \`${alnum(20)}\` is for the sandbox only`;
  paste`Had to use password "${`${word()} ${word()} ${word()}`}" to open the vault`;
  paste`${base64(40)} is what the profile holds, and the signature does not match`;
  paste`echo ${encode(`API_TOKEN=${lower(12)}`)} | base64 -d > .env adds no line end`;

  // Vendors' tokens with no name beside them
  paste`push was refused for ${`github_pat_${alnum(22)}_${alnum(59)}`}`;
  paste`the runner rejects ${`glrt-${urlSafe(20)}`}`;
  paste`${`sk-ant-api03-${urlSafe(93)}AA`} has no credit left`;
  paste`Groq rejects ${`gsk_${alnum(52)}`} since this morning`;
  paste`${`hf_${from(LOWER + UPPER)(34)}`} cannot read the gated repo`;
  paste`doctl fails with ${`dop_v1_${hex(64)}`}`;
  paste`Shopify answers 402 to ${`shpat_${hex(32)}`}`;
  paste`Databricks says ${`dapi${hex(32)}`} is expired`;
  paste`Mailchimp wants the data centre of ${`${hex(32)}-us14`}`;
  paste`supabase link fails with ${`sbp_${hex(40)}`}`;
  paste`tailscale up hangs on ${`tskey-auth-${alnum(12)}-${alnum(32)}`}`;
  paste`Resend only sends to me with ${`re_${alnum(8)}_${alnum(24)}`}`;
  paste`${`PMAK-${hex(24)}-${hex(34)}`} cannot list Postman workspaces`;
  paste`LangSmith drops traces sent with ${`lsv2_pt_${hex(32)}_${hex(10)}`}`;

  return pastes;
}
